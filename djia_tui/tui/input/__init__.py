"""From keys and palette entries to actions."""
