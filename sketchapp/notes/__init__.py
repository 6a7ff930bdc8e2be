"""The structure of a page of notes: headings, paragraphs, lists, tables and figures, in reading order."""
