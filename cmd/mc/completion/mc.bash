# Completion for mc in bash: source <(mc completion bash)
_mc() {
	local line=${COMP_LINE:0:COMP_POINT} words word
	read -ra words <<<"$line"
	[[ $line == *[[:space:]] ]] && words+=("")
	COMPREPLY=()
	while IFS= read -r word; do
		# Readline replaces only what follows the last "=".
		[[ ${words[${#words[@]}-1]} == *=* && $COMP_WORDBREAKS == *=* ]] && word=${word#*=}
		COMPREPLY+=("$word")
	done < <("${words[0]/#\~/$HOME}" completion --words -- "${words[@]:1}" 2>/dev/null)
	[[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
	return 0
}
complete -o default -F _mc mc
