from hybrid_mt.cli import main

main()
