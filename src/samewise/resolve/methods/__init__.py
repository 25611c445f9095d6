"""The methods of the two papers, and the choice between them and the default."""
