"""The P6 queue: which notes need a verdict, and what each verdict would do."""
