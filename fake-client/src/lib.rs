//! A fake of JunimoServer's test client.
