module example/junimo

go 1.19
