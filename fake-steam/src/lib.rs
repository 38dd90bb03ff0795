//! A fake of JunimoServer's steam-auth sidecar.
