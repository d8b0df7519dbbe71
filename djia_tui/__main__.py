from djia_tui.cli import main

main()
