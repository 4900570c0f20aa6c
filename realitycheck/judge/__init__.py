"""The brief, the verdict, and the models that turn one into the other."""
