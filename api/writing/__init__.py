"""Commands that change the store: where loaders, services and decisions meet the writer."""
