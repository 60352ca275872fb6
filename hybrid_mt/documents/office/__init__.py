"""DOCX, PPTX and XLSX. Their XML is changed in place, so what we do not know is kept."""
