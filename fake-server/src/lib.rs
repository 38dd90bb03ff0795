//! A fake of JunimoServer's game server.
