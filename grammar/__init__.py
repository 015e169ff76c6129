"""The Lark grammars, shipped as besm_dsl.grammar."""
