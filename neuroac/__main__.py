from neuroac.cli import main

main()
