from acworld_env.cli import main

main()
