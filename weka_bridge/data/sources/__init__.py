"""Where data comes from: files, folders, Python objects, UCI and OpenML."""
