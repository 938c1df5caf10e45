# Turns `warpbox --help` into its man page.
{ gsub(/\\/, "\\e"); gsub(/-/, "\\-"); gsub(/'/, "\\(aq") }
NR == 1 { sub(/: /, " \\- "); print ".TH WARPBOX 1\n.SH NAME\n" $0; next }
/^Usage:/ { print ".SH SYNOPSIS"; next }
/^Options:/ { print ".SH OPTIONS"; next }
sub(/^Exit status: /, "") { print ".SH EXIT STATUS" }
/^  / { split($0, column, /  +/); print ".TP\n\\fB" column[2] "\\fR\n" column[3]; next }
/^FILE/ { print ".PP" }
NF
END { print ".SH SEE ALSO\nThe manual is in\n.IR \"" docs "\" ." }
