"""The language server: editor features as plain functions of an analysis."""
