from citebrief.cli.main import main

main()
