"""Reading glossary files: tables, workbooks and termbases."""
