module example.com/m

go 1.26

require example.com/m/lib v1.0.0

replace example.com/m/lib v0.9.0 => ./lib
