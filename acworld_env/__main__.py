from acworld_env.cli.main import main

main()
