"""The built-in rules, as data: .besm files that are read as a GM's house rules are."""
