"""What is known of fonts, glyphs and signs. A new font or glyph is one more entry here."""
