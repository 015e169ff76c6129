from besm_dsl.cli import main

main()
