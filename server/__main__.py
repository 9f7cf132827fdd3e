from server.cli import main

if __name__ == "__main__":  # a helping process imports this again
    main()
