"""What an animal is put into, as Brian2 objects."""
