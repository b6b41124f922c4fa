#compdef mc
# Completion for mc in zsh, after compinit: source <(mc completion zsh)
_mc() {
	local -a found
	found=(${(f)"$(${~words[1]} completion --words -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
	if (( ! $#found )); then
		_files
	elif [[ $found[1] == *= ]]; then
		compadd -S '' -- $found
	else
		compadd -- $found
	fi
}
if [[ $funcstack[1] == _mc ]]; then
	_mc "$@"
else
	compdef _mc mc
fi
