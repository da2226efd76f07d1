"""The commands that change the store. They pass records and decisions to its writer."""
