from paratypes.cli.app import main

main()
