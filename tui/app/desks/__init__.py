"""What a person has done with a queue short of deciding."""
