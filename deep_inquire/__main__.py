from deep_inquire.cli.app import main

main()
