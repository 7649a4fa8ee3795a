# One endless flow in ns-2, with the Linux agent. Prints its goodput in bit/s.
# Arguments: module rate rtt buffer loss duration seed

lassign $argv module rate rtt buffer loss duration seed
set mss 1460
set simulator [new Simulator]
$defaultRNG seed [expr {7919 * ($seed + 1)}]

set server [$simulator node]
set gateway [$simulator node]
set client [$simulator node]
$simulator duplex-link $server $gateway [expr {10.0 * $rate}] 0.01 DropTail
$simulator duplex-link $gateway $client $rate [expr {$rtt / 2.0 - 0.01}] DropTail
$simulator queue-limit $server $gateway 1000000
$simulator queue-limit $gateway $client $buffer

set errors [new ErrorModel]
$errors unit pkt
$errors set rate_ $loss
$errors ranvar [new RandomVariable/Uniform]
$errors drop-target [new Agent/Null]
$simulator link-lossmodel $errors $gateway $client

set sender [new Agent/TCP/Linux]
$sender set packetSize_ $mss
# Ample, but finite: Linux's Hybla sends all of it at once, and ns-2 then takes minutes.
$sender set window_ [expr {int(4 * ($rate * $rtt / 12000 + $buffer))}]
$sender set timestamps_ true
set receiver [new Agent/TCPSink/Sack1]
$receiver set ts_echo_rfc1323_ true
$simulator attach-agent $server $sender
$simulator attach-agent $client $receiver
$simulator connect $sender $receiver
set source [$sender attach-app FTP]

proc report {} {
    global sender mss duration
    puts "goodput [expr {8.0 * $mss * [$sender set ack_] / $duration}]"
    exit 0
}
$simulator at 0 "$sender select_ca $module"
$simulator at 0 "$source start"
$simulator at $duration report
$simulator run
