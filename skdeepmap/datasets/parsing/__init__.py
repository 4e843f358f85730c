"""What the readers share: from text to tables and values."""
