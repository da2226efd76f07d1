"""What a file's bytes are packed in, whatever they mean: tables, text or JSON items."""
