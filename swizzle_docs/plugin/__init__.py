"""The MkDocs plugin: generated pages, directives and the playground. Nothing else imports MkDocs."""
