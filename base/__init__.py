"""What every layer needs: errors, files, folders and keys. Standard library only."""
