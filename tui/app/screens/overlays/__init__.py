"""What is laid over a screen: questions, menus, forms, the help and the palette."""
