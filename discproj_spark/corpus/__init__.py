"""Parallel text in any format, as a stream of clean pairs and of rejections."""
