from zole_service.cli.main import main

main()
