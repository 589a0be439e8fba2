function __martlet_next
    set -l words (commandline -opc)
    set -l begun (commandline -ct)
    $words[1] completion fish -- $words[2..-1] "$begun" 2>/dev/null
end
complete -c martlet -f -n '__martlet_next | string length -q' -a '(__martlet_next)'
