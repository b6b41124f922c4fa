module example.com/m

go 1.26

replace example.com/m/lib
