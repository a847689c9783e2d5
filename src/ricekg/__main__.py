from ricekg.cli.main import main

main()
