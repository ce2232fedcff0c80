"""What past operations mean: their losses, their origins, and the ways back."""
