"""Documents from other apps, turned into the plain text or Fountain that a board holds."""
