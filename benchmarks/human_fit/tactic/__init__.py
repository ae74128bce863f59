"""`scripted:human`, the tactic that training and `bench` play against."""
