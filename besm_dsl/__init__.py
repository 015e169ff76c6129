"""A compiler for Big Eyes, Small Mouth characters."""
