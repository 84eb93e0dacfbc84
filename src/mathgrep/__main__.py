from mathgrep.cli import main

main()
