# Figure C.1 of Doležel (2020), from the output of queries/sorted-arrays.sql.
set terminal svg size 800,360 font "sans-serif,13" background "white"
set multiplot layout 1,2
set style data histograms
set style histogram clustered gap 1
set style fill solid noborder
set key top horizontal center reverse Left samplen 1 width -2
set grid ytics
set xtics scale 0
set xrange [-0.6:3.6]
set yrange [0:100]
set ylabel "percent of the runs"
do for [panel = 0:1] {
    set title panel ? "(b) With CFCSS" : "(a) Without CFCSS"
    plot "sorted-arrays.txt" skip 2 using 2 + 2 * panel:xtic(1) title "sorted" linecolor "#0072b2", \
         "" skip 2 using 3 + 2 * panel title "not sorted" linecolor "#e69f00"
}
unset multiplot
