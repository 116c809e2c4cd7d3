from weaksignal.cli import main

main()
