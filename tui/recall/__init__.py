"""The last answer of `status`, given again for as long as nothing that it rests on has changed."""
