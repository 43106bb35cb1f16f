-- The source of "turnto studio.app", which passes a dropped manuscript to the launcher beside it.

on run
	openStudio("")
end run

on open dropped
	openStudio(quoted form of POSIX path of (item 1 of dropped))
end open

on openStudio(quotedBook)
	set here to do shell script "dirname " & quoted form of POSIX path of (path to me)
	set shellLine to "sh " & quoted form of (here & "/turnto studio.command") & " " & quotedBook
	tell application "Terminal" to do script shellLine
end openStudio
